#include <fmt/core.h>

#include <algorithm>

#include "checks.hpp"
#include "gpuenv/os/system.hpp"

namespace gpuenv::verify {
namespace {

/// What a library says its version is, for those that can without a driver; else empty.
std::string reported_version(const std::string& name, const os::SharedLibrary& library) {
  if (auto* get = name.starts_with("libcudnn.so") ? library.find<std::size_t()>("cudnnGetVersion") : nullptr) {
    const std::size_t code = get();
    const std::size_t per_major = code >= 90000 ? 10000 : 1000;  // the encoding widened with cuDNN 9
    return fmt::format("{}.{}.{}", code / per_major, code % per_major / 100, code % 100);
  }
  int code = 0;
  if (auto* get = name.starts_with("libnccl.so") ? library.find<int(int*)>("ncclGetVersion") : nullptr;
      get != nullptr && get(&code) == 0) {
    const int per_major = code >= 10000 ? 10000 : 1000;  // and with NCCL 2.9
    return fmt::format("{}.{}.{}", code / per_major, code % per_major / 100, code % 100);
  }
  return "";
}

/// What is wrong with one loaded library; empty when nothing is.
std::string judge(const Subject& subject, const prefix::Inventory& inventory, const Value& loaded) {
  const std::string& name = loaded.key();
  if (loaded["error"].present()) return fmt::format("{} does not load: {}", name, loaded["error"].text());
  const fs::path path = loaded["path"].text();
  const auto file = inventory.find(path.lexically_relative(fs::canonical(subject.generation.prefix)).string());
  if (file == inventory.end()) {
    return fmt::format("{} comes from {}, which is not a file of the environment", name, path.string());
  }

  for (const lock::Part& part : subject.target.stack) {
    if (part.is_framework() || !contains(part.libraries, name)) continue;
    const auto provides = [&](const std::string& package) {
      return lock::find_package(subject.target.packages, part.is_conda(), package)->file == file->second.owner;
    };
    if (std::none_of(part.packages.begin(), part.packages.end(), provides)) {
      return fmt::format("{} comes from {}, not from the locked {}", name, file->second.owner, part.name);
    }
    const auto reported = Dotted::parse(loaded["version"].text_or(""));
    const auto locked = Dotted::parse(part.version);
    if (reported && locked && !locked->is_in(*reported)) {
      return fmt::format("{} is version {}, and the lock has {}", name, reported->str(), part.version);
    }
  }
  return "";
}

}  // namespace

Value probe_libraries(const Strings& names) {
  Value answer = Value::map();
  for (const std::string& name : names) {
    try {
      const os::SharedLibrary library(name);
      answer.set(
          name,
          Value::map().set("path", library.path().string()).set_if_any("version", reported_version(name, library)));
    } catch (const Error& error) {
      answer.set(name, Value::map().set("error", error.what()));
    }
  }
  return answer;
}

Check check_libraries(const Subject& subject, const prefix::Inventory& inventory) {
  Strings arguments{"libraries"};
  Strings components;
  for (const lock::Part& part : subject.target.stack) {
    std::copy_if(part.libraries.begin(), part.libraries.end(), std::back_inserter(arguments),
                 [&](const std::string& name) { return !contains(arguments, name); });
    if (!part.is_framework()) components.push_back(part.name + " " + part.version);
  }
  if (arguments.size() == 1) {
    return {"libraries", Status::skipped, "no recipe names a GPU library for this environment"};
  }

  const Answer answer = ask_probe(subject, arguments);
  if (!answer.value.present()) return {"libraries", Status::failed, "loading them " + answer.problem};
  Strings problems;
  Strings skipped;
  for (const Value& loaded : answer.value.members()) {
    // Some of cuDNN 9 is linked against the driver, which a login node lacks.
    if (!reason_for_no_gpu(subject).empty() && loaded["error"].text_or("").starts_with("libcuda.so.1: cannot open")) {
      skipped.push_back(loaded.key());
    } else if (std::string problem = judge(subject, inventory, loaded); !problem.empty()) {
      problems.push_back(std::move(problem));
    }
  }
  if (!problems.empty()) return {"libraries", Status::failed, join(problems, "; ")};
  return {"libraries", Status::passed,
          fmt::format("{}{} load from the environment ({}){}", skipped.empty() ? "all " : "",
                      arguments.size() - 1 - skipped.size(), join(components, ", "),
                      skipped.empty() ? "" : "; skipped for lack of a driver: " + join(skipped, ", "))};
}

}  // namespace gpuenv::verify
