# The protocol `vtl`, for images that come with masks of their own.
name: vtl
description: How the image uses its frame, by Russell Parrish's 2025 VTL kernel.
hints: {subject_mask: optional}
prompt: "{{ question }}"
parser:
  steps:
    - {id: subject, use: given_subject}
    - {id: kernel, use: vtl_kernel}
    - {id: answer, use: vtl_value}
