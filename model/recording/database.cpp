#include "model/recording/database.h"

#include <QFileInfo>
#include <QSqlError>
#include <QSqlQuery>
#include <QUuid>

#include <zlib.h>

namespace leaseline::recording {

qint64 checksumOf(const QByteArray& data)
{
    return qint64(crc32_z(0, reinterpret_cast<const Bytef*>(data.constData()), size_t(data.size())));
}

Database::Database(const QString& path)
    : m_name(QUuid::createUuid().toString())
    , m_connection(QSqlDatabase::addDatabase("QSQLITE", m_name))
{
    // An absolute path can't be mistaken for one of SQLite's special names.
    m_connection.setDatabaseName(QFileInfo(path).absoluteFilePath());
    m_connection.setConnectOptions("QSQLITE_BUSY_TIMEOUT=3000");
}

Database::~Database()
{
    m_connection = {};
    QSqlDatabase::removeDatabase(m_name);
}

std::optional<Error> Database::run(const QString& statement, const QVariantList& values,
                                   const std::function<void(const QSqlQuery&)>& onRow)
{
    if (!m_connection.isValid())
        return Error{"Qt's SQLite driver is missing (on Debian, libqt6sql6-sqlite)"};
    if (!m_connection.isOpen() && !m_connection.open())
        return Error{m_connection.lastError().databaseText()};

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
    return query.lastError().isValid() ? std::optional(Error{query.lastError().databaseText()}) : std::nullopt;
}

std::optional<Error> Database::transact(const std::function<std::optional<Error>()>& work)
{
    auto error = run("BEGIN IMMEDIATE");
    if (!error)
        error = work();
    if (!error)
        error = run("COMMIT");
    if (error)
        run("ROLLBACK");
    return error;
}

} // namespace leaseline::recording
