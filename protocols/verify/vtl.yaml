name: vtl
description: How the image uses its frame, by Russell Parrish's 2025 VTL kernel.
prompt: "{{ question }}"
parser:
  steps:
    - {id: subject, use: find_subject}
    - {id: kernel, use: vtl_kernel}
    - {id: answer, use: vtl_value}
