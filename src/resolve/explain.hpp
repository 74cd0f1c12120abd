// Refusals in words.
#pragma once

#include "search.hpp"

namespace gpuenv::resolve {

/// "numpy 1.19.5", "numpy 1.19.4 or 1.19.5", "numpy 1.16.0 to 1.19.5".
std::string describe(const Node& node, const CandidateSet& versions);
/// A hint that names the versions most like `wanted`, which may have operators in front.
std::string nearest_versions(const Node& node, std::string_view wanted);

/// The facts of a proof as a chain, from the manifest's lines down to what rules them out.
Error refusal(const Problem& problem, const std::vector<const Fact*>& facts);

}  // namespace gpuenv::resolve
