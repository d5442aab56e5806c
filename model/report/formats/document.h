#pragma once

#include "model/base/times.h"

#include <QStringList>

#include <map>
#include <set>
#include <variant>

namespace leaseline::report {

/// A report, apart from its markup. All of its text is plain.
struct Document {
    struct Heading {
        QString text;
        bool isMinor = false;
    };
    struct Paragraph {
        QString text;
    };
    struct Table {
        QStringList header;
        std::vector<QStringList> rows;
        /// The row and column of each cell that has a word such as `unknown` in place of a value.
        std::set<std::pair<size_t, size_t>> cellsWithoutValue;
    };
    struct Tile {
        QString title;
        QString value;
        QString note;
    };
    /// Only HTML has pictures.
    struct Picture {
        QString description;
        Span range;
        bool isCloseUp = false;
        /// Filled in by whoever can draw.
        QByteArray png;
    };
    using Block = std::variant<Heading, Paragraph, Table, std::vector<Tile>, Picture>;

    QString title;
    QString subtitle;
    std::vector<Block> blocks;
};

/// In GitHub's dialect.
QString toMarkdown(const Document& document);

/// One file that runs nothing and loads nothing. `colours` gives a CSS colour for each of `page`, `surface`,
/// `border`, `text` and `muted`.
QString toHtml(const Document& document, const std::map<QString, QString>& colours);

} // namespace leaseline::report
