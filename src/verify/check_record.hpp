// .gpuenv/checks.json holds what a generation's checks have shown. It is read only by the same build of gpuenv in the
// same circumstances, so it needs no format version, and may be deleted.
#pragma once

#include "gpuenv/os/file.hpp"
#include "gpuenv/verify/report.hpp"

namespace gpuenv::verify {

bool has_check_record(const fs::path& prefix);
/// Returns the record of the generation `earlier`, with `prefix` in the paths that it holds. It is null unless it was
/// made in these circumstances.
Value read_check_record(const fs::path& earlier, const fs::path& prefix, const std::string& circumstances);
/// Does nothing if the home is read-only.
void write_check_record(const fs::path& prefix, const std::string& circumstances, Value record);

/// These two are for a check without findings. One that has passed or is settled comes back as remembered.
Value to_record(const Check& check);
Check from_record(const Value& value);

}  // namespace gpuenv::verify
