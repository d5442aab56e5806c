#pragma once

#include "model/base/times.h"
#include "model/report/status/level.h"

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
        bool isMuted = false;
        /// In bold, before the text.
        QString lead;
    };
    struct Table {
        QStringList header;
        std::vector<QStringList> rows;
        /// The row and column of each cell that has a word such as `unknown` in place of a value.
        std::set<std::pair<size_t, size_t>> cellsWithoutValue;
        /// The cells that stand out, by row and column.
        std::map<std::pair<size_t, size_t>, Level> levels;
        /// These are aligned to the right.
        std::set<size_t> numberColumns;
        /// The last column holds a verdict in a word.
        bool endsInBadges = false;

        std::optional<Level> levelAt(size_t row, size_t column) const
        {
            const auto found = levels.find({row, column});
            return found != levels.end()                       ? std::optional(found->second)
                   : cellsWithoutValue.contains({row, column}) ? std::optional(Level::Neutral)
                                                               : std::nullopt;
        }
    };
    /// One of a chain of events. The first is the cause.
    struct Step {
        QString lead;
        QString text;
        QString detail;
    };
    struct Tile {
        QString title;
        QString value;
        QString note;
    };
    struct Picture {
        QString description;
        Span range;
        bool isCloseUp = false;
        /// Whoever can draw fills in one of these: for HTML, or for Markdown the name of a file beside it.
        QByteArray svg;
        QString file;
    };
    using Block = std::variant<Heading, Paragraph, Table, std::vector<Tile>, std::vector<Step>, Picture>;

    QString title;
    QString subtitle;
    std::vector<Block> blocks;
    /// Only HTML has it. It is folded away, and so is not printed.
    std::vector<Block> appendix;
    /// Says what it was made from.
    QString source;
};

/// In GitHub's dialect.
QString toMarkdown(const Document& document);

/// One file that runs nothing and loads nothing. `colours` gives a CSS colour for each of `page`, `surface`,
/// `border`, `text`, `muted`, `good`, `warning` and `bad`.
QString toHtml(const Document& document, const std::map<QString, QString>& colours);

} // namespace leaseline::report
