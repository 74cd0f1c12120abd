// GPU names as people type them: "3090", "rtx3090", "NVIDIA A100-SXM4-80GB".
#include <algorithm>

#include "gpuenv/recipe/index.hpp"

namespace gpuenv::recipe {
namespace {

/// Words that may be left out, and only help to tell models apart.
const Strings& brand_words() {
  static const Strings brands{"geforce", "quadro", "tesla", "rtx", "gtx", "gt", "jetson", "agx"};
  return brands;
}

Strings name_words(std::string_view name) {
  std::string spaced = lower(name);
  // "8xA100" counts them.
  if (const auto [count, model] = cut(spaced, "x"); count.size() == 1 && is_digit(count.front())) {
    spaced = std::string(model);
  }
  for (char& c : spaced) c = is_alnum(c) ? c : ' ';
  for (const std::string word : {"rtx", "gtx", "super"}) spaced = replace_all(spaced, word, " " + word + " ");
  // Either word marks the workstation cards of that generation.
  spaced = replace_all(spaced, "blackwell", "pro");
  return words(replace_all(replace_all(spaced, "0ti", "0 ti"), "0d", "0 d"));
}

/// How well `typed` names `model`: 0 unless it has all of the model's own words.
std::size_t likeness(const Strings& typed, const Strings& model) {
  // Generations reuse the numbers of workstation cards.
  for (const char* generation : {"pro", "ada"}) {
    if (contains(typed, generation) && !contains(model, generation) && contains(model, "rtx") &&
        !contains(model, "geforce")) {
      return 0;
    }
  }
  const std::size_t own_word = 2 * brand_words().size();
  std::size_t score = 0;
  for (const std::string& word : model) {
    const bool is_brand = contains(brand_words(), word);
    if (!contains(typed, word) && !is_brand) return 0;
    if (contains(typed, word)) score += is_brand ? 2 : own_word;
  }
  return typed == model ? score + 1 : score;
}

/// "sm86" and "sm_90a".
std::optional<nvidia::Capability> loose_capability(std::string_view typed) {
  std::string text = replace_all(lower(trim(typed)), "_", "");
  if (!text.starts_with("sm")) return std::nullopt;
  if (text.ends_with('a') || text.ends_with('f')) text.pop_back();
  return nvidia::Capability::parse("sm_" + text.substr(2));
}

}  // namespace

nvidia::Gpu RecipeIndex::identify_gpu(std::string_view typed) const {
  if (const auto capability = nvidia::Capability::parse(typed)) return {"", capability};
  nvidia::Gpu gpu{std::string(trim(typed)), loose_capability(typed)};
  if (gpu.capability) return gpu;
  const Strings typed_words = name_words(typed);
  std::size_t best = 0;
  for (const auto& [model, capability] : gpus_) {
    const std::size_t score = likeness(typed_words, name_words(model));
    if (score > best) gpu.capability = capability;
    if (score == best && gpu.capability != capability) gpu.capability.reset();  // a tie decides nothing
    best = std::max(best, score);
  }
  return gpu;
}

}  // namespace gpuenv::recipe
