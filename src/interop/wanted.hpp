#pragma once

#include "gpuenv/interop/import.hpp"

namespace gpuenv::interop {

/// What is to go into an imported manifest, beside the frameworks.
struct Wanted {
  std::string file;  // that it came from
  std::string name;
  TextMap extras;    // by framework
  TextMap versions;  // an empty one means any
  bool full_toolkit = false;
  Strings pip;
  TextMap pip_sources;  // by item of `pip`
  Strings conda;
  TextMap sources;
  Strings indexes;
  TextMap env;
};

/// Sets the result's manifest, and reports the versions that it has to loosen or leave out.
void write_manifest(Wanted wanted, const fs::path& directory, Imported& result);

}  // namespace gpuenv::interop
