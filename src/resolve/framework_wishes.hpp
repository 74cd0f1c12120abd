// What the manifest's lines mean for the choice among a framework's builds.
#pragma once

#include "search.hpp"

namespace gpuenv::resolve {

void state_framework(Search& search, const manifest::FrameworkWish& wish);
/// A plan has no packages. There, an entry under `pip:` counts for what the recipes say about its project.
void state_planned_pip(Search& search, const manifest::PipWish& wish);

}  // namespace gpuenv::resolve
