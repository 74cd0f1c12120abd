#include "ptx_interpreter.hpp"

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <map>
#include <sstream>
#include <stdexcept>
#include <vector>

namespace {

using Words = std::vector<std::string>;
using Registers = std::map<std::string, std::uint64_t>;

std::vector<Words> statements_of(const std::string& ptx) {
  std::vector<Words> statements;
  std::istringstream lines(ptx);
  for (std::string line; std::getline(lines, line);) {
    line = line.substr(0, line.find("//"));
    for (char& c : line) c = std::strchr(",;[](){}", c) != nullptr ? ' ' : c;
    Words words;
    std::istringstream stream(line);
    for (std::string word; stream >> word;) words.push_back(word);
    if (!words.empty()) statements.push_back(words);
  }
  return statements;
}

/// Executes one instruction. Returns false when the thread has ended.
bool execute(const Words& words, Registers& registers) {
  const auto value = [&](std::size_t i) {
    return std::isdigit(words.at(i).front()) != 0 ? std::stoull(words[i]) : registers.at(words[i]);
  };
  const auto narrow = [&](std::size_t i) { return static_cast<std::uint32_t>(value(i)); };
  const auto real = [&](std::size_t i) { return std::bit_cast<float>(narrow(i)); };
  const auto memory = [&](std::size_t i) { return std::bit_cast<std::uint32_t*>(value(i)); };
  const std::string& op = words.front();
  if (op.starts_with('@')) {
    return registers.at(op.substr(1)) == 0 || execute({words.begin() + 1, words.end()}, registers);
  }
  if (op == "ret") return false;
  if (op == "st.global.f32") {
    *memory(1) = narrow(2);
    return true;
  }
  const auto result = [&]() -> std::uint64_t {
    if (op == "mov.u32" || op.starts_with("ld.param.") || op == "cvta.to.global.u64") return value(2);
    if (op == "mad.lo.u32") return narrow(2) * narrow(3) + narrow(4);
    if (op == "setp.ge.u32") return narrow(2) >= narrow(3) ? 1 : 0;
    if (op == "mul.wide.u32") return std::uint64_t{narrow(2)} * narrow(3);
    if (op == "add.u64") return value(2) + value(3);
    if (op == "ld.global.f32") return *memory(2);
    if (op == "fma.rn.f32") return std::bit_cast<std::uint32_t>(std::fma(real(2), real(3), real(4)));
    throw std::runtime_error("unknown instruction " + op);
  };
  registers[words.at(1)] = result();
  return true;
}

}  // namespace

void interpret_ptx(const std::string& ptx, unsigned blocks, unsigned threads, void** parameters) {
  Registers start{{"%ntid.x", threads}};
  std::vector<Words> body;
  for (const Words& words : statements_of(ptx)) {
    if (words.front() == ".param") std::memcpy(&start[words.at(2)], *parameters++, words[1].ends_with("64") ? 8 : 4);
    if (!words.front().starts_with('.')) body.push_back(words);
  }
  for (unsigned i = 0; i < blocks * threads; ++i) {
    Registers registers = start;
    registers["%ctaid.x"] = i / threads;
    registers["%tid.x"] = i % threads;
    for (std::size_t at = 0; execute(body.at(at), registers);) ++at;
  }
}
