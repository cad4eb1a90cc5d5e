// Tokens to a syntax tree.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lang/lexer.hpp"
#include "lang/syntax.hpp"

namespace widegrid::lang {

inline constexpr const char* old_attribute_syntax =
    "attributes in [[...]] are an old WGSL syntax, now written with '@'";

class Parser {
public:
    Parser(std::string_view source, Dialect dialect)
        : dialect_(dialect), tokens_(tokenise(source, dialect)) {}

    /// Throws Mistake.
    File file();

private:
    // parse_expression.cpp
    [[nodiscard]] const Token& peek(size_t ahead = 0) const;
    [[nodiscard]] bool at(std::string_view text) const { return peek().text == text; }
    [[nodiscard]] Span since(Span start) const { return {start.begin, end_}; }
    Token take();
    bool accept(std::string_view text);
    void expect(std::string_view text);
    [[noreturn]] void expected(std::string_view what, std::string help = {}) const;
    Token identifier(std::string_view what);
    [[nodiscard]] std::optional<Op> operator_at(Op first, Op last) const;
    void nest();
    Expr type();
    Expr expression();
    Expr chain(Expr first, Op low, Op high, Expr (Parser::*operand)(), bool repeats);
    Expr comparison();
    Expr shifted();
    Expr shifted_from(Expr first);
    Expr product();
    Expr unary();
    Expr primary();
    void arguments(std::vector<Expr>& list, std::string_view close);

    // parse_global.cpp
    std::vector<Attribute> attributes();
    void skip_attributes();
    Global global();
    Global variable();
    Global function(const std::vector<Attribute>& marks);
    Formal formal();

    // parse_statement.cpp
    Block block(Block* continuing = nullptr);
    Stmt statement();
    Stmt simple_statement();
    Stmt declaration();
    Stmt branch();
    Stmt choice();
    Stmt loop();

    Dialect dialect_;
    std::vector<Token> tokens_;
    size_t next_ = 0;
    uint32_t end_ = 0;  ///< Of the last token taken.
    uint32_t expression_depth_ = 0;
    uint32_t block_depth_ = 0;
};

}  // namespace widegrid::lang
