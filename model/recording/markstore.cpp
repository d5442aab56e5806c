#include "model/recording/markstore.h"

#include "model/base/text.h"

#include <QSqlQuery>

namespace leaseline::recording {

namespace {

struct StoredMarks {
    Marks marks;
    /// Computed from the rows that were read. It is 0 if there are none.
    qint64 checksum = 0;
    /// False in format 1.
    bool isChecked = false;
};

Database::Outcome readMarkRows(Database& database, StoredMarks& stored)
{
    QByteArray rows;
    stored.marks.clear();
    auto error = database.run("SELECT id, at, text FROM marks ORDER BY at, id", {}, [&](const QSqlQuery& row) {
        const auto id = row.value(0).toLongLong();
        const auto at = row.value(1).toLongLong();
        const auto text = row.value(2).toString();
        rows += QByteArray::number(id) + ' ' + QByteArray::number(at) + ' ' + text.toUtf8() + '\n';
        stored.marks.push_back({id, Instant(Duration(std::max<qint64>(0, at))), plainLine(text, Mark::longestText)});
    });
    stored.checksum = checksumOf(rows);
    return error;
}

Database::Outcome readCheckedMarks(Database& database, StoredMarks& stored)
{
    const auto expected = database.expectedValue("marks");
    if (!expected)
        return expected.error();
    stored.isChecked = expected->has_value();
    if (!stored.isChecked) {
        // A file of format 1 gets the table with its first mark.
        const auto hasTable = database.number("SELECT 1 FROM sqlite_master WHERE name = 'marks'");
        if (!hasTable)
            return hasTable.error();
        if (!*hasTable)
            return std::nullopt;
    }
    if (auto error = readMarkRows(database, stored))
        return error;
    if (stored.isChecked && *expected != stored.checksum)
        return DatabaseError{.cause = "the checksum of its marks does not match"};
    return std::nullopt;
}

} // namespace

MarkStore::MarkStore(const QString& path)
    : m_path(path)
{
    openFile();
}

Result<Marks> MarkStore::read()
{
    StoredMarks stored;
    auto error = openFile();
    if (!error)
        error = m_database->read([&] { return readCheckedMarks(*m_database, stored); });
    m_isDamaged = error && error->kind == DatabaseError::Kind::Damaged;
    if (error)
        return explain("read", *error);
    return std::move(stored.marks);
}

std::optional<qint64> MarkStore::storedChecksum()
{
    std::optional<qint64> checksum;
    const auto select = [&] {
        return m_database->run("SELECT marks FROM checks", {},
                               [&](const QSqlQuery& row) { checksum = row.value(0).toLongLong(); });
    };
    return openFile() || m_database->read(select) ? std::nullopt : checksum;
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

Database::Outcome MarkStore::createTable(Database& database)
{
    return database.run("CREATE TABLE IF NOT EXISTS marks "
                        "(id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, text TEXT NOT NULL)");
}

std::optional<Error> MarkStore::change(const QString& statement, const QVariantList& values)
{
    const auto work = [&] {
        auto& database = *m_database;
        StoredMarks stored;
        // A new checksum over damaged marks would hide the damage.
        auto failed = readCheckedMarks(database, stored);
        if (!failed)
            failed = createTable(database);
        if (!failed)
            failed = database.run(statement, values);
        if (failed || !stored.isChecked)
            return failed;
        failed = readMarkRows(database, stored);
        return failed ? failed : database.run("UPDATE checks SET marks = ?", {stored.checksum});
    };
    auto error = openFile();
    if (!error)
        error = m_database->change(work);
    return error ? std::optional(explain("change", *error)) : std::nullopt;
}

Database::Outcome MarkStore::openFile()
{
    if (m_database)
        return std::nullopt;
    const auto file = TrackedFile::known(m_path);
    if (!file)
        return DatabaseError{DatabaseError::Kind::Gone, file.error().message};
    m_database.emplace(*file);
    return std::nullopt;
}

Error MarkStore::explain(const QString& action, const DatabaseError& error) const
{
    const auto path = m_database ? m_database->file().shownPath() : m_path;
    if (error.kind == DatabaseError::Kind::Damaged)
        return {QString("%1 is damaged: %2. %3").arg(path, error.cause, error.nextStep())};
    return {QString("Can't %1 the marks of %2: %3. %4").arg(action, path, error.cause, error.nextStep())};
}

} // namespace leaseline::recording
