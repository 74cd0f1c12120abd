#include "leases.hpp"

namespace gpuenv::prefix {
namespace {

fs::path lease_file(const fs::path& prefix, const os::ProcessId& holder) {
  return prefix.parent_path() / "leases" / (prefix.filename().string() + "@" + holder.str());
}

}  // namespace

bool is_leased(const fs::path& prefix) {
  bool leased = false;
  for (const fs::path& file : os::list_folder(prefix.parent_path() / "leases")) {
    const std::string name = file.filename().string();
    const auto [generation, holder_name] = cut(name, "@");
    const auto holder = os::ProcessId::parse(holder_name);
    if (holder && !holder->may_be_running(file)) {
      os::remove_tree(file);
    } else if (generation == prefix.filename().native()) {
      leased = true;
    }
  }
  return leased;
}

void write_lease(const fs::path& prefix, const os::ProcessId& holder) {
  // A sweep removes these folders while they are empty.
  for (int tries = 0;; ++tries) {
    try {
      fs::create_directories(prefix.parent_path() / "leases");
      os::File::append(lease_file(prefix, holder));
      return;
    } catch (const std::exception&) {
      if (tries == 20) throw;
    }
  }
}

void take_lease(const fs::path& prefix, const os::ProcessId& holder) {
  try {
    is_leased(prefix);
    write_lease(prefix, holder);
  } catch (const std::exception&) {
    return;  // a read-only home
  }
}

void drop_lease(const fs::path& prefix, const os::ProcessId& holder) {
  std::error_code ignored;
  fs::remove(lease_file(prefix, holder), ignored);
}

void remove_if_empty(const fs::path& environment) {
  std::error_code not_empty;
  is_leased(environment / "none");
  if (os::list_folder(environment).size() == 1) fs::remove(environment / "leases", not_empty);
  fs::remove(environment, not_empty);
}

}  // namespace gpuenv::prefix
