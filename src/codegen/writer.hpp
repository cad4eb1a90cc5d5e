// Indented WGSL text in which each expression is computed once.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace widegrid::codegen {

class Writer {
public:
    template <class... Args>
    void line(fmt::format_string<Args...> format, Args&&... args) {
        add(fmt::format(format, std::forward<Args>(args)...));
    }

    /// Starts a block: `head {`.
    void open(std::string_view head);
    /// Goes on to the `else` block.
    void otherwise();
    void close();

    /// The name of a `let` that holds `expression`. One that is still in scope is reused, so an expression
    /// must not mention a variable that changes while the name is in scope.
    std::string let(std::string_view hint, const std::string& expression);
    /// A name that has not been used.
    std::string fresh(std::string_view hint);

    [[nodiscard]] const std::string& text() const { return text_; }

private:
    void add(std::string_view line);

    std::string text_;
    std::vector<std::map<std::string, std::string>> scopes_;
    uint32_t names_ = 0;
};

/// "name + 2", "name - 1" or "name".
std::string plus(const std::string& name, int64_t offset);

}  // namespace widegrid::codegen
