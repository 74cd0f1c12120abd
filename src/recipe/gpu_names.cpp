// GPU names as people type them: "3090", "rtx3090", "NVIDIA A100-SXM4-80GB".
#include <algorithm>

#include "gpuenv/recipe/book.hpp"

namespace gpuenv::recipe {
namespace {

/// Words that may be left out, and only help to tell models apart.
const Strings& brand_words() {
  static const Strings brands{"geforce", "quadro", "tesla", "rtx", "gtx", "gt"};
  return brands;
}

Strings name_words(std::string_view name) {
  std::string spaced = lower(name);
  for (char& c : spaced) c = is_alnum(c) ? c : ' ';
  for (const std::string word : {"rtx", "gtx", "super"}) spaced = replace_all(spaced, word, " " + word + " ");
  return words(replace_all(spaced, "0ti", "0 ti"));
}

/// How well `typed` names `model`: 0 unless it has all of the model's own words.
std::size_t likeness(const Strings& typed, const Strings& model) {
  std::size_t score = 0;
  for (const std::string& word : model) {
    const bool is_brand = contains(brand_words(), word);
    if (!contains(typed, word) && !is_brand) return 0;
    if (contains(typed, word)) score += is_brand ? 1 : brand_words().size();
  }
  return score;
}

}  // namespace

gpu::Gpu Book::identify_gpu(std::string_view typed) const {
  if (const auto capability = gpu::Capability::parse(typed)) return {"", capability};
  gpu::Gpu gpu{std::string(trim(typed))};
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
