// Prefix relocation.
//
// A conda package is built under a long dummy path, the placeholder, and whatever recorded that path
// must be told the real one. In text, that is a plain substitution. In a binary, nothing may move,
// so each C string that holds the placeholder is rewritten where it stands and padded after its end:
//
//     /build/placehold_placehold/lib:/usr/lib\0
//     /env/lib:/usr/lib\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0
//
// That is why a prefix cannot be longer than the placeholder, usually 255 bytes.
#pragma once

#include <string>
#include <string_view>

namespace gpuenv::conda {

/// Throws when `prefix` is longer than a placeholder that the bytes hold.
std::string relocate_binary(std::string bytes, std::string_view placeholder, std::string_view prefix);
/// Also mends a `#!` line that the new prefix would break.
std::string relocate_text(std::string_view text, std::string_view placeholder, std::string_view prefix);

/// The head of a script that `interpreter` runs, ending in a newline. The kernel splits a `#!` line
/// at white space and older ones cut it at 127 bytes; such an interpreter is reached through /bin/sh,
/// or for languages where no line can be both shell and comment, through PATH.
std::string script_header(const std::string& interpreter, std::string_view arguments = "");
/// `body` under that head. A Python encoding declaration stays on the second line, where it counts.
std::string with_script_header(const std::string& interpreter, std::string_view arguments, std::string_view body);

}  // namespace gpuenv::conda
