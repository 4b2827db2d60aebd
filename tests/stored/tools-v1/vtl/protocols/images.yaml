format: provise.protocol.v1
name: vtl
description: How the image uses its frame, by Russell Parrish's 2025 VTL kernel.
shows: state
tasks: [images]
metrics: []
hints: {noise_seed: optional}
marks: {}
prompt: '{{ question }}'
parser:
  description: ''
  steps:
  - id: subject
    use: find_subject
    inputs: {drawn: drawn}
    params: {method: contrast}
  - id: kernel
    use: vtl_kernel
    inputs: {subject: subject}
    params: {}
  - id: answer
    use: vtl_value
    inputs: {kernel: kernel}
    params: {value: peripheral_pull}
frozen:
  components: {find_subject: 1, vtl_kernel: 1, vtl_value: 1}
  metrics: {unverified: 1}
  digest: f7774373261246948acd44baf0f3953a8d8b2afa20f07073b00952cd2ea06fc4
  checksum: 609ef2b461538fad6806c0bb5286fa5e9090e5fe4330faf37fd127a48639216c
