name: angle
marks: {first: "#FF00FF", second: "#00FFFF"}
prompt: "{{ question }}"
parser: angle_between
painter: {use: angle_arms, params: {first: $first, second: $second}}
