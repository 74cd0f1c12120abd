// What the names in other tools' files stand for.
#pragma once

#include <string>
#include <string_view>

namespace gpuenv::interop {

/// How far a statement of a version is believed over another.
enum class Weight { stray, toolkit, index, build };

struct Component {
  std::string name;  // "cuda", "cudnn" or "nccl"; empty for any other package
  Weight weight = Weight::stray;
};
/// The one whose version a conda package or a wheel has.
Component component_of(const std::string& package);

/// Why a package is left out; empty for one that stays. An export lists far more than anyone asked for.
std::string reason_to_drop(const std::string& package, bool of_conda, bool is_export);
/// Whether conda's build of it would bring conda's build of a framework along.
bool builds_on_a_framework(const std::string& package);
/// "11.8" in a build string, a local label, a project's name or an index's address; empty when there is none.
std::string version_after(std::string_view text, std::string_view tag);

}  // namespace gpuenv::interop
