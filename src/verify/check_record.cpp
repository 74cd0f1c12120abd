#include "check_record.hpp"

#include "gpuenv/os/files.hpp"
#include "gpuenv/os/interrupts.hpp"
#include "gpuenv/prefix/layout.hpp"

namespace gpuenv::verify {
namespace {

fs::path checks_file(const fs::path& prefix) {
  return prefix::records_directory(prefix) / "checks.json";
}

}  // namespace

bool has_check_record(const fs::path& prefix) {
  return os::status_of(checks_file(prefix)).has_value();
}

Value read_check_record(const fs::path& earlier, const fs::path& prefix, const std::string& circumstances) {
  try {
    const std::string text = os::try_read_file(checks_file(earlier)).value_or("{}");
    Value record = parse_json(replace_all(text, earlier.filename().string(), prefix.filename().string()), "");
    if (record["circumstances"].text_or("") == circumstances) return record;
  } catch (const Error&) {
    // A power failure has cut the file short.
  }
  return {};
}

void write_check_record(const fs::path& prefix, const std::string& circumstances, Value record) {
  try {
    os::replace_file(checks_file(prefix), to_json(record.set("circumstances", circumstances)), os::Durability::cache);
  } catch (const std::exception&) {
    os::check_interrupt();
    // On a full disk, the old record must not outlast a run that may have contradicted it.
    std::error_code read_only;
    fs::remove(checks_file(prefix), read_only);
  }
}

Value to_record(const Check& check) {
  Value value = Value::map().set("name", check.name).set("passed", check.status == Status::passed);
  value.set("detail", check.detail).set("needs_gpu", check.needs_gpu).set("applies", check.applies);
  return value.set("facts", check.facts).set("settled", check.is_settled);
}

Check from_record(const Value& value) {
  const bool has_passed = value.required("passed").flag();
  return {.name = value.required("name").text(),
          .status = has_passed ? Status::passed : Status::skipped,
          .detail = value["detail"].text_or(""),
          .needs_gpu = value.required("needs_gpu").flag(),
          .facts = value["facts"],
          .applies = value.required("applies").flag(),
          .is_settled = value.required("settled").flag(),
          .is_remembered = has_passed || value.required("settled").flag()};
}

}  // namespace gpuenv::verify
