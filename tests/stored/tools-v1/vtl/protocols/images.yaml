format: provise.protocol.v1
name: vtl
description: How the image uses its frame, by Russell Parrish's 2025 VTL kernel.
shows: state
tasks: [images]
metrics: []
hints: {}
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
  digest: cb6cc40a12c9482d82788ddb97f341f4bf35816701c704c4b77bf1f617ba29eb
  checksum: b3f33bc650e22d5626db28de741a7bbfa8afabf04eb25fda881df8361d34ca6b
