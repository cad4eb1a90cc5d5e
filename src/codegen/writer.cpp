#include "codegen/writer.hpp"

#include <cstdlib>

namespace widegrid::codegen {

void Writer::add(std::string_view line) {
    if (!line.empty()) text_.append(4 * scopes_.size(), ' ').append(line);
    text_ += '\n';
}

void Writer::open(std::string_view head) {
    line("{}{}{{", head, head.empty() ? "" : " ");
    scopes_.emplace_back();
}

void Writer::otherwise() {
    scopes_.pop_back();
    open("} else");
}

void Writer::close() {
    scopes_.pop_back();
    add("}");
}

std::string Writer::let(std::string_view hint, const std::string& expression) {
    if (expression.find_first_of(" ([.") == std::string::npos) return expression;
    for (const auto& scope : scopes_) {
        if (const auto found = scope.find(expression); found != scope.end()) return found->second;
    }
    const std::string name = fresh(hint);
    line("let {} = {};", name, expression);
    return scopes_.back()[expression] = name;
}

std::string Writer::fresh(std::string_view hint) {
    return fmt::format("{}_{}", hint, ++names_);
}

std::string plus(const std::string& name, int64_t offset) {
    return offset == 0 ? name : fmt::format("{} {} {}", name, offset < 0 ? '-' : '+', std::abs(offset));
}

}  // namespace widegrid::codegen
