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
    // A file of format 1 gets the table with its first mark.
    const auto hasPhases = database.number("SELECT 1 FROM sqlite_master WHERE name = 'phases'");
    if (!hasPhases)
        return hasPhases.error();
    const QString select = *hasPhases ? "SELECT id, at, text, until FROM marks LEFT JOIN phases USING (id)"
                                      : "SELECT id, at, text, NULL FROM marks";
    auto error = database.run(select + " ORDER BY at, id", {}, [&](const QSqlQuery& row) {
        const auto id = row.value(0).toLongLong();
        const auto at = row.value(1).toLongLong();
        const auto text = row.value(2).toString();
        auto& mark = stored.marks.emplace_back(
            Mark{id, Instant(Duration(std::max<qint64>(0, at))), plainLine(text, Mark::longestText)});
        rows += QByteArray::number(id) + ' ' + QByteArray::number(at) + ' ' + text.toUtf8() + '\n';
        if (!row.isNull(3)) {
            mark.phaseEnd = Instant(Duration(row.value(3).toLongLong()));
            rows += QByteArray::number(row.value(3).toLongLong()) + '\n';
        }
    });
    stored.checksum = checksumOf(rows);
    return error;
}

Database::Outcome writeMark(Database& database, const Mark& mark)
{
    const auto number = [](Instant time) { return qint64(time.time_since_epoch().count()); };
    auto failed = database.run("DELETE FROM phases WHERE id = ?", {mark.id});
    if (!failed)
        failed = database.run(
            "INSERT OR REPLACE INTO marks (id, at, text) VALUES (?, ?, ?)",
            {mark.id == 0 ? QVariant() : mark.id, number(mark.time), plainLine(mark.text, Mark::longestText)});
    if (!failed && mark.phaseEnd)
        failed =
            database.run("INSERT INTO phases (id, until) VALUES (last_insert_rowid(), ?)", {number(*mark.phaseEnd)});
    return failed;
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

std::optional<Error> MarkStore::putAll(const Marks& marks)
{
    return change([&](Database& database) {
        Database::Outcome failed;
        for (auto mark = marks.begin(); mark != marks.end() && !failed; ++mark)
            failed = writeMark(database, *mark);
        return failed;
    });
}

std::optional<Error> MarkStore::remove(qint64 id)
{
    return change([id](Database& database) {
        const auto failed = database.run("DELETE FROM phases WHERE id = ?", {id});
        return failed ? failed : database.run("DELETE FROM marks WHERE id = ?", {id});
    });
}

Database::Outcome MarkStore::createTables(Database& database)
{
    const auto failed = database.run("CREATE TABLE IF NOT EXISTS marks "
                                     "(id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, text TEXT NOT NULL)");
    return failed ? failed
                  : database.run("CREATE TABLE IF NOT EXISTS phases (id INTEGER PRIMARY KEY, until INTEGER NOT NULL)");
}

std::optional<Error> MarkStore::change(const std::function<Database::Outcome(Database&)>& write)
{
    const auto work = [&] {
        auto& database = *m_database;
        StoredMarks stored;
        // A new checksum over damaged marks would hide the damage.
        auto failed = readCheckedMarks(database, stored);
        if (!failed)
            failed = createTables(database);
        if (!failed)
            failed = write(database);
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
