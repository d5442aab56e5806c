#include "model/recording/markstore.h"

#include "model/base/text.h"

#include <QFileInfo>
#include <QSqlQuery>

namespace leaseline::recording {

MarkStore::MarkStore(const QString& path)
    : m_path(path)
    , m_database(path)
{
    // SQLite would create a file that is missing.
    if (QFileInfo::exists(path))
        m_database.run("PRAGMA trusted_schema = OFF");
}

Result<Marks> MarkStore::read()
{
    Marks marks;
    const auto take = [&](const QSqlQuery& row) {
        marks.push_back({row.value(0).toLongLong(), Instant(Duration(std::max<qint64>(0, row.value(1).toLongLong()))),
                         plainLine(row.value(2).toString(), Mark::longestText)});
    };
    const auto error = QFileInfo::exists(m_path)
                           ? m_database.run("SELECT id, at, text FROM marks ORDER BY at, id", {}, take)
                           : Error{"the file is gone"};
    if (error && !error->message.startsWith("no such table"))
        return Error{
            QString("Can't read the marks of %1: %2. Try again, or use another copy.").arg(m_path, error->message)};
    return marks;
}

std::optional<Error> MarkStore::put(const Mark& mark)
{
    return change("INSERT OR REPLACE INTO marks (id, at, text) VALUES (?, ?, ?)",
                  {mark.id == 0 ? QVariant() : mark.id, qint64(mark.time.time_since_epoch().count()),
                   plainLine(mark.text, Mark::longestText)});
}

std::optional<Error> MarkStore::remove(qint64 id)
{
    return change("DELETE FROM marks WHERE id = ?", {id});
}

std::optional<Error> MarkStore::change(const QString& statement, const QVariantList& values)
{
    const auto work = [&] {
        const auto failed =
            m_database.run("CREATE TABLE IF NOT EXISTS marks "
                           "(id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, text TEXT NOT NULL)");
        return failed ? failed : m_database.run(statement, values);
    };
    const auto error = QFileInfo::exists(m_path) ? m_database.transact(work) : Error{"the file is gone"};
    if (!error)
        return std::nullopt;
    return Error{QString("Can't change the marks of %1: %2. Check that you may write to the file and its folder.")
                     .arg(m_path, error->message)};
}

} // namespace leaseline::recording
