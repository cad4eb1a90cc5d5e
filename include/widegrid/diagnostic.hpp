// Mistakes in a kernel file, as data and as text.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "widegrid/error.hpp"

namespace widegrid {

enum class Severity : uint8_t { error, warning, note };

struct Diagnostic {
    Severity severity = Severity::error;
    std::string file;
    uint32_t line = 0;    ///< From 1; 0 when the message concerns the whole file.
    uint32_t column = 0;  ///< From 1, in characters.
    uint32_t length = 0;  ///< Characters to underline.
    std::string message;
    std::string source_line;
    std::string help;  ///< What to do about it; may be empty.
};

/// "file:line:column: error: message", then the underlined source line and the help.
std::string to_string(const Diagnostic& diagnostic);

/// A kernel that cannot be compiled. what() is the text of its diagnostics: an error, then its notes.
class KernelError : public InputError {
public:
    explicit KernelError(std::vector<Diagnostic> diagnostics);

    [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

private:
    std::vector<Diagnostic> diagnostics_;
};

}  // namespace widegrid
