// This is the table of export formats. To add one, define its writer in a new file under export/, and declare and list
// it here. The command line takes its choices from this table.
#include "gpuenv/interop/export.hpp"

#include <map>

namespace gpuenv::interop {

using Writer = std::string(const ExportInput& input);
Writer apptainer, conda_explicit, cyclonedx, dockerfile, environment_yml, pylock, requirements;

namespace {

const std::map<std::string, Writer*>& writers() {
  static const std::map<std::string, Writer*> table{
      {"apptainer", apptainer},       {"conda-explicit", conda_explicit},   {"cyclonedx", cyclonedx},
      {"dockerfile", dockerfile},     {"environment-yml", environment_yml}, {"pylock", pylock},
      {"requirements", requirements},
  };
  return table;
}

}  // namespace

Strings export_formats() {
  Strings names;
  for (const auto& row : writers()) names.push_back(row.first);
  return names;
}

std::string write_export(const std::string& format, const ExportInput& input) {
  return writers().at(format)(input);
}

}  // namespace gpuenv::interop
