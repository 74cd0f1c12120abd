#pragma once

#include <optional>

#include "gpuenv/logs/culprit.hpp"
#include "gpuenv/logs/installed.hpp"

namespace gpuenv::logs {

/// Returns the name under which a package that a message mentions, such as "PyTorch" or "sklearn", is installed or is
/// on PyPI. It returns "python" for Python, and an empty string for a word that is not known to name a package.
std::string package_named(std::string_view word, const Installed& installed);

/// Reads the requirement that a message states and the environment does not meet, as in "Keras requires NumPy >= 1.20"
/// or "tokenizers>=0.11,<0.14 is required, but found tokenizers==0.15".
std::optional<Culprit> stated_requirement(std::string_view message, const Installed& installed);

}  // namespace gpuenv::logs
