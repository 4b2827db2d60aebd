name: vtl_judged
description: The 2025 VTL kernel, and a VLM's rating of how well the composition follows its prompt.
prompt: "{{ question }}"
parser:
  steps:
    - {id: subject, use: find_subject}
    - {id: kernel, use: vtl_kernel}
    - {id: following, use: vtl_judge}
    - {id: answer, use: vtl_value}
