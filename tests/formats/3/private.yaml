name: private
sources:
  corp: http://localhost:35099/simple
indexes: [corp, pypi]
pip:
  - trainer
  - public
  - a @ http://127.0.0.1:35597/files/a-1-py3-none-any.whl?token=example
build: {trainer: {isolation: true}}
