#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/base/text.hpp"

namespace gpuenv::workflow {

/// Reports on an attempt that may be given up. Its warnings are kept for the caller to show if the attempt counts.
class HeldReporter final : public Reporter {
 public:
  HeldReporter(Reporter& reporter, bool shows_notes) : reporter_(reporter), shows_notes_(shows_notes) {}

  void note(const std::string& message) override {
    if (shows_notes_) reporter_.note(message);
  }
  void warn(const std::string& message) override { warnings.push_back(message); }
  void progress(const std::vector<FileProgress>& files) override { reporter_.progress(files); }
  void end_progress() override { reporter_.end_progress(); }

  Strings warnings;

 private:
  Reporter& reporter_;
  bool shows_notes_;
};

}  // namespace gpuenv::workflow
