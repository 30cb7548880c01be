include "root" {
  path = find_in_parent_folders("root.hcl")
}

dependency "queues" {
  config_path  = "../queues"
  mock_outputs = { queues = {} }
}

inputs = {
  queues = dependency.queues.outputs.queues
}
