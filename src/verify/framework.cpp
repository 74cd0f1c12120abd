#include <fmt/core.h>

#include "checks.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "gpuenv/recipe/book.hpp"
#include "scripts.hpp"

namespace gpuenv::verify {
namespace {

constexpr std::size_t longest_error = 400;

std::string code_of(const lock::Part& framework) {
  if (!framework.verify.empty()) return framework.verify;
  const recipe::Book book = recipe::Book::built_in();
  const recipe::Recipe* recipe = book.framework(framework.name);
  return recipe != nullptr ? recipe->verify : "";
}

/// An exception in the child counts as no answer.
Answer ask_framework(const Subject& subject, const lock::Part& framework, const std::string& half,
                     const std::string& code) {
  const fs::path python = subject.generation.prefix / prefix::PythonLayout::of(subject.target.packages).value().program;
  Answer answer = ask_child(subject, {python.string(), "-c", std::string(embedded_script("check_framework.py")), half,
                                      framework.module, code, std::string(answer_marker)});
  if (!answer.value["error"].present()) return answer;
  return {{}, "raised " + join(words(answer.value["error"].text().substr(0, longest_error)), " ")};
}

Check check_import(const Subject& subject, const lock::Part& framework, const std::string& code) {
  const std::string title = framework.name + " " + framework.version;
  const Answer answer = ask_framework(subject, framework, "import", code);
  if (!answer.value.present()) {
    return {"framework", Status::failed, fmt::format("importing {} {}", title, answer.problem)};
  }
  const fs::path file = answer.value["file"].text_or("");
  if (!file.is_absolute() || !os::is_within(fs::weakly_canonical(file), fs::canonical(subject.generation.prefix))) {
    return {"framework", Status::failed,
            fmt::format("'import {}' finds {}, outside the environment; check PYTHONPATH", framework.module,
                        file.string())};
  }
  if (subject.target.host.cpu_only) return {"framework", Status::passed, title + " imports"};
  if (answer.value["result"].number() == 0) {
    return {"framework", Status::failed, title + " imports, but is not a CUDA build"};
  }
  return {"framework", Status::passed, title + " imports, and is a CUDA build"};
}

Check check_computation(const Subject& subject, const lock::Part& framework, const std::string& code, bool imports) {
  const auto result = [&](Status status, const std::string& detail) {
    return Check{"framework-gpu", status, detail, true};
  };
  if (const std::string reason = reason_for_no_gpu(subject); !reason.empty()) return result(Status::skipped, reason);
  if (!imports) return result(Status::skipped, framework.name + " failed the check before this one");
  const Answer answer = ask_framework(subject, framework, "compute", code);
  if (answer.timed_out && gpu::fit(subject.target.needs, subject.host.facts).verdict == gpu::Verdict::warn) {
    return result(Status::skipped,
                  fmt::format("{} {}, as the driver was compiling its PTX; GPUENV_VERIFY_TIMEOUT allows more",
                              framework.name, answer.problem));
  }
  if (!answer.value.present()) {
    return result(Status::failed, fmt::format("computing with {} {}", framework.name, answer.problem));
  }
  const std::uint64_t count = answer.value["result"].number();
  if (count == 0) return result(Status::failed, framework.name + " sees no GPU, although the driver does");
  return result(Status::passed, fmt::format("{} gives the CPU's results on {}", framework.name, counted(count, "GPU")));
}

}  // namespace

Check check_python(const Subject& subject, const prefix::PythonLayout& python) {
  const fs::path& root = subject.generation.prefix;
  const char* code = "import json, sys; sys.stdout.write(sys.argv[1] + json.dumps(sys.prefix))";
  const Answer answer = ask_child(subject, {(root / python.program).string(), "-c", code, std::string(answer_marker)});
  if (!answer.value.present()) return {"python", Status::failed, "Python " + answer.problem};
  if (fs::weakly_canonical(answer.value.text()) != fs::canonical(root)) {
    return {"python", Status::failed, "Python takes its library from " + answer.value.text()};
  }
  return {"python", Status::passed, "Python " + python.minor + " starts, with the environment's library"};
}

std::vector<Check> check_framework(const Subject& subject, const lock::Part& framework) {
  const std::string code = code_of(framework);
  if (code.empty()) {
    const std::string reason = "this gpuenv has no recipe for " + framework.name;
    return {{"framework", Status::skipped, reason}, {"framework-gpu", Status::skipped, reason, true}};
  }
  const Check imported = check_import(subject, framework, code);
  return {imported, check_computation(subject, framework, code, imported.status == Status::passed)};
}

}  // namespace gpuenv::verify
