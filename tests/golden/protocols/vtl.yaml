name: vtl
prompt: "{{ question }}"
parser:
  steps:
    - {id: subject, use: find_subject}
    - {id: saliency, use: find_subject, params: {method: saliency}}
    - {id: edges, use: find_subject, params: {method: edges}}
    - {id: dark, use: find_subject, params: {method: dark}}
    - {id: given, use: given_subject}
    - {id: of_given, use: vtl_kernel, inputs: {subject: given}}
    - {id: kernel, use: vtl_kernel}
    - {id: answer, use: vtl_value}
