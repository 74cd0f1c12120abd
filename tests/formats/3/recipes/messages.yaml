format: 3
kind: messages
facts:
  - {match: "running on partition {partition}", set: {site: cluster}}
messages:
  - match: "quota of project {project} is used up"
    unless: {partition: debug}
    cause: quota
    rank: root
    means: The project has no space left.
    fix: ["Ask for more for {project}.", "Or leave {partition}."]
