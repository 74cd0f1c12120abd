// What the searches for Python packages and for conda packages have in common.
#pragma once

#include "core/request.hpp"
#include "gpuenv/python/interpreter.hpp"
#include "gpuenv/resolve/plan_result.hpp"
#include "gpuenv/resolve/search.hpp"

namespace gpuenv::resolve {

/// The recipes' sentences cite this in place of a file when they speak of the release that is judged.
Location where_searched();

/// Returns one interpreter for each minor version of Python that the request allows, newest first. Without a `python`,
/// those are all of Python 3.
std::vector<python::Interpreter> interpreters_of(const ResolveRequest& request);
/// Returns "Python 3.10" for one interpreter, and "Python 3.8 to 3.10" for several.
std::string describe(const std::vector<python::Interpreter>& interpreters);

ReleaseFit refusal(Cause cause, std::string reason);
/// Returns a verdict of the recipes, with the words for its cause.
ReleaseFit recipes_verdict(nvidia::Verdict verdict, Cause cause, Strings details);
/// Returns the verdict of the plan for `asking`, in which the lines about the release are those of `where_searched`.
ReleaseFit recipes_verdict(const Plan& plan, const manifest::Manifest& manifest, const manifest::Target& asking);

/// Returns the error for a package that no source has. `names` are those that may have been meant.
Error no_such_package(const Strings& sources, const std::string& name, const Strings& names);
/// Returns the error for a range that none of a package's releases is in.
Error no_such_release(const Strings& sources, const std::string& wanted, const std::string& newest);

}  // namespace gpuenv::resolve
