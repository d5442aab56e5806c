#include "model/recording/database.h"

#include <QSqlError>
#include <QSqlQuery>
#include <QUrl>
#include <QUuid>

#include <zlib.h>

namespace leaseline::recording {

namespace {

DatabaseError databaseErrorOf(const QSqlError& error)
{
    using Kind = DatabaseError::Kind;
    const auto cause = error.databaseText();
    // The low byte is one of SQLite's primary result codes.
    switch (error.nativeErrorCode().toInt() & 0xff) {
    case 5: // BUSY
    case 6: // LOCKED
        return {Kind::Locked, "it is locked by another program"};
    case 3:  // PERM
    case 8:  // READONLY
    case 14: // CANTOPEN
        return {Kind::NotPermitted, cause};
    case 10: // IOERR
    case 13: // FULL
        return {Kind::Disk, cause};
    default: return {Kind::Damaged, cause};
    }
}

} // namespace

qint64 checksumOf(const QByteArray& data)
{
    return qint64(crc32_z(0, reinterpret_cast<const Bytef*>(data.constData()), size_t(data.size())));
}

QString DatabaseError::nextStep() const
{
    switch (kind) {
    case Kind::NoDriver: return "Install it (on Debian, libqt6sql6-sqlite).";
    case Kind::Gone: return "Check what became of the file and its folder.";
    case Kind::Locked: return "Close that, and try again.";
    case Kind::NotPermitted: return "Check that you may write to the file and its folder.";
    case Kind::Disk: return "Free some space or mend the disk.";
    case Kind::Damaged: break;
    }
    return "It was left as it is. Use another copy, if there is one.";
}

Database::Database(TrackedFile::Pointer file, QStringList settings)
    : m_file(std::move(file))
    , m_settings(std::move(settings))
    , m_name(QUuid::createUuid().toString())
    , m_connection(QSqlDatabase::addDatabase("QSQLITE", m_name))
{
    m_settings << "PRAGMA trusted_schema = OFF";
    m_connection.setConnectOptions("QSQLITE_BUSY_TIMEOUT=3000;QSQLITE_OPEN_URI");
}

Database::~Database()
{
    m_connection = {};
    QSqlDatabase::removeDatabase(m_name);
}

Database::Outcome Database::run(const QString& statement, const QVariantList& values,
                                const std::function<void(const QSqlQuery&)>& onRow)
{
    QSqlQuery query(m_connection);
    query.setForwardOnly(true);
    if (query.prepare(statement)) {
        for (const auto& value : values)
            query.addBindValue(value);
        if (query.exec() && onRow) {
            while (query.next())
                onRow(query);
        }
    }
    return query.lastError().isValid() ? Outcome(databaseErrorOf(query.lastError())) : std::nullopt;
}

Result<std::optional<qint64>, DatabaseError> Database::number(const QString& statement, const QVariantList& values)
{
    std::optional<qint64> first;
    if (const auto error =
            run(statement, values, [&](const QSqlQuery& row) { first = first.value_or(row.value(0).toLongLong()); }))
        return *error;
    return first;
}

Result<std::optional<qint64>, DatabaseError> Database::expectedValue(const QString& column)
{
    // Both the version and the table are looked at, so that damage to one of them can't make a file pass for format 1.
    auto hasChecks = number("SELECT 1 FROM sqlite_master WHERE name = 'checks'");
    const auto version = number("PRAGMA user_version");
    if (!hasChecks || !version)
        return version ? hasChecks : version;
    if (*version == 1 && !*hasChecks)
        return std::optional<qint64>();
    auto value = number("SELECT " + column + " FROM checks");
    if (value && !*value)
        return DatabaseError{.cause = "its checksums are missing"};
    return value;
}

Database::Outcome Database::transact(const QString& begin, const Work& work)
{
    const auto reserved = m_file->reserve();
    for (int triesLeft = 5;; --triesLeft) {
        auto error = connectToFile();
        if (!error)
            error = run(begin);
        if (!error)
            error = work();
        if (!error)
            error = run("COMMIT");
        if (!error)
            return std::nullopt;
        // This also rolls back, and the next try starts afresh.
        m_connection.close();
        const auto path = m_file->locate();
        if (!path || m_connectedTo == std::pair(*path, m_file->restorations()) || triesLeft == 0)
            return error;
    }
}

Database::Outcome Database::connectToFile()
{
    if (!m_connection.isValid())
        return DatabaseError{DatabaseError::Kind::NoDriver, "Qt's SQLite driver is missing"};
    const auto path = m_file->locate();
    if (!path)
        return DatabaseError{DatabaseError::Kind::Gone, path.error().message};
    const std::pair place(*path, m_file->restorations());
    if (std::exchange(m_connectedTo, place) == place && m_connection.isOpen())
        return std::nullopt;

    m_connection.close();
    // `mode=rw` keeps SQLite from creating a new file if ours has just moved again. A read-only file still opens.
    m_connection.setDatabaseName((path->startsWith('/') ? "file://" : "file:///")
                                 + QString::fromLatin1(QUrl::toPercentEncoding(*path, "/:")) + "?mode=rw");
    if (!m_connection.open())
        return DatabaseError{DatabaseError::Kind::NotPermitted, m_connection.lastError().databaseText()};
    for (const auto& setting : std::as_const(m_settings)) {
        if (auto error = run(setting))
            return error;
    }
    return std::nullopt;
}

} // namespace leaseline::recording
