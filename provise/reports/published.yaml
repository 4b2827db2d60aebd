# Headline figures that a benchmark's authors published, by its name in lower-case letters and digits.
spatialgenbench:
  source: >-
    "Show, Don't Tell" (Wang, Yao, Pan, Zhou, Liu, Zhang and Zhang, arXiv 2607.21072), from the table
    on its project page
  rows:
    - name: People
      role: people
      overall: 87.79
      levels: {perception: 97.41, understanding: 85.71, reasoning: 77.92, interaction: 87.60}
    - name: Qwen3.8 Max
      role: best text model
      overall: 81.74
      levels: {perception: 92.20, understanding: 72.14, reasoning: 78.05, interaction: 84.29}
    - name: GPT-5 Image 2
      role: best generator
      overall: 54.49
      levels: {perception: 69.58, understanding: 47.14, reasoning: 41.83, interaction: 56.80}
