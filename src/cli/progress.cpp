#include "progress.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gpuenv::cli {
namespace {

using Stage = FileProgress::Stage;

constexpr std::chrono::seconds rate_window{3};
constexpr std::chrono::seconds log_delay{2};
constexpr std::chrono::seconds log_interval{10};
constexpr std::size_t max_bars = 6;

/// Returns the progress of one file, or without an index, the total of all.
FileProgress pick(const std::vector<FileProgress>& files, std::optional<std::size_t> index) {
  if (index) return files.at(*index);
  FileProgress total{.name = "total"};
  for (const FileProgress& file : files) {
    total.size += file.size;
    total.downloaded += file.downloaded;
    total.unpacked += file.unpacked;
  }
  total.stage = total.size > 0 && total.downloaded == total.size ? Stage::unpacking : Stage::downloading;
  return total;
}

/// Returns how many of the file's bytes have passed through `stage`.
std::uint64_t amount(const FileProgress& file, Stage stage) {
  return stage == Stage::unpacking ? file.unpacked : file.downloaded;
}

std::string format_duration(double seconds) {
  const auto whole = static_cast<std::uint64_t>(std::min(seconds, 1e6)) + 1;
  return whole < 100 ? fmt::format("{} s", whole) : fmt::format("{} min", (whole + 30) / 60);
}

}  // namespace

Strings Progress::update(const std::vector<FileProgress>& files, Clock::time_point now) {
  Strings events;
  if (recent_.empty()) {
    started_ = last_event_ = now;
    recent_.push_back({now, std::vector<FileProgress>(files.size())});
    if (files.size() > 1) {
      events.push_back(
          fmt::format("Fetching {}, {}", counted(files.size(), "file"), format_bytes(pick(files, {}).size)));
    }
  }
  for (std::size_t i = 0; i < files.size() && files.size() > 1; ++i) {
    if (files[i].stage == Stage::done && recent_.back().files[i].stage != Stage::done) {
      events.push_back(fmt::format("  {} ({})", files[i].name, format_bytes(files[i].size)));
    }
  }
  recent_.push_back({now, files});
  while (recent_.size() > 2 && now - recent_.front().time > rate_window) recent_.pop_front();
  if (files.size() == 1) {
    // A single file is not announced, since it is usually there in a moment.
    const bool is_due = now - last_event_ > (last_event_ == started_ ? log_delay : log_interval);
    const Stage stage = files.front().stage;
    if (is_due && (stage == Stage::downloading || stage == Stage::unpacking)) {
      events.push_back(fmt::format("Fetching {}: {}", files.front().name, figures(0)));
    }
  } else if (events.empty() && now - last_event_ > log_interval) {
    events.push_back("  " + figures({}));
  }
  if (!events.empty()) last_event_ = now;
  return events;
}

std::string Progress::figures(std::optional<std::size_t> index) const {
  const FileProgress file = pick(recent_.back().files, index);
  const std::uint64_t done = amount(file, file.stage);
  std::string text = (file.stage == Stage::unpacking ? "unpacking " : "") + format_bytes(done) +
                     (file.size > 0 ? "/" + format_bytes(file.size) : "");
  const double seconds = std::chrono::duration<double>(recent_.back().time - recent_.front().time).count();
  const std::uint64_t earlier = amount(pick(recent_.front().files, index), file.stage);
  const double rate = seconds > 0 && done > earlier ? static_cast<double>(done - earlier) / seconds : 0;
  if (rate <= 0) return text;
  text += ", " + format_bytes(static_cast<std::uint64_t>(rate)) + "/s";
  return file.size > done ? text + ", " + format_duration(static_cast<double>(file.size - done) / rate) + " left"
                          : text;
}

Strings Progress::bars(std::size_t width) const {
  const std::vector<FileProgress>& files = recent_.back().files;
  constexpr std::size_t figures_width = 52;
  const std::size_t room = width > figures_width + 20 ? width - figures_width - 4 : 16;
  const std::size_t name_width = std::min<std::size_t>(room * 3 / 5, 40);
  const std::size_t bar_width = std::min<std::size_t>(room - name_width, 30);
  const auto bar = [&](std::optional<std::size_t> index) {
    const FileProgress file = pick(files, index);
    const std::size_t filled =
        file.size > 0 ? std::min(amount(file, file.stage), file.size) * bar_width / file.size : 0;
    return fmt::format("{:<{}} [{:<{}}] {}", file.name.substr(0, name_width), name_width, std::string(filled, '='),
                       bar_width, figures(index))
        .substr(0, width - 1);
  };
  Strings lines;
  for (std::size_t i = 0; i < files.size() && lines.size() < max_bars; ++i) {
    if (files[i].stage == Stage::downloading || files[i].stage == Stage::unpacking) lines.push_back(bar(i));
  }
  if (files.size() > 1) lines.push_back(bar({}));
  return lines;
}

std::string Progress::summary() const {
  const std::vector<FileProgress>& files = recent_.back().files;
  if (!std::all_of(files.begin(), files.end(), [](const FileProgress& file) { return file.stage == Stage::done; })) {
    return "";
  }
  const double seconds = std::chrono::duration<double>(recent_.back().time - started_).count();
  return fmt::format("Fetched {} ({}) in {:.1f} s",
                     files.size() == 1 ? files.front().name : counted(files.size(), "file"),
                     format_bytes(pick(files, {}).size), seconds);
}

}  // namespace gpuenv::cli
