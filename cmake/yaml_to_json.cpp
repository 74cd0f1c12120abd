// The build runs `yaml_to_json IN OUT` on each recipe. gpuenv reads its own recipes at every start, and JSON is many
// times quicker to read than YAML.
#include <iostream>

#include "gpuenv/base/value.hpp"
#include "gpuenv/os/files.hpp"

int main(int count, char** arguments) {
  using namespace gpuenv;
  try {
    if (count != 3) throw Error(Failure::input, "usage: yaml_to_json IN OUT");
    os::replace_file(arguments[2], to_json(parse_yaml(os::read_file(arguments[1]), arguments[1])),
                     os::Durability::durable);
    return 0;
  } catch (const Error& error) {
    std::cerr << error.location().str() << ": " << error.what() << '\n';
  } catch (const std::exception& problem) {
    std::cerr << problem.what() << '\n';
  }
  return 1;
}
