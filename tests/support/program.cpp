#include "tests/support/program.h"

#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <csignal>

namespace leaseline::test {

Program::Program(const QString& path, const QStringList& arguments, const QStringList& variables)
{
    auto environment = QProcessEnvironment::systemEnvironment();
    for (const auto& variable : variables)
        environment.insert(variable.section('=', 0, 0), variable.section('=', 1));
    m_process.setProcessEnvironment(environment);
    m_process.start(path, arguments);
    m_process.waitForStarted();
}

Program::~Program()
{
    m_process.terminate();
    if (isRunning() && !m_process.waitForFinished(10'000)) {
        m_process.kill();
        m_process.waitForFinished();
    }
}

int Program::wait(int seconds)
{
    const bool ended = eventually([this] { return !isRunning(); }, seconds);
    const bool ran = m_process.error() != QProcess::FailedToStart && m_process.exitStatus() == QProcess::NormalExit;
    return ended && ran ? m_process.exitCode() : -1;
}

bool Program::waitForError(const QString& part, int seconds)
{
    return eventually([&] { return errors().contains(part) || !isRunning(); }, seconds) && errors().contains(part);
}

QString Program::firstLine(int seconds)
{
    return eventually([this] { return output().contains('\n') || !isRunning(); }, seconds)
               ? output().section('\n', 0, 0)
               : QString();
}

void Program::signal(int number)
{
    if (isRunning())
        ::kill(pid_t(pid()), number);
}

const QString& Program::output()
{
    return m_output = QString::fromUtf8(m_outputBytes += m_process.readAllStandardOutput());
}

const QString& Program::errors()
{
    return m_errors = QString::fromUtf8(m_errorBytes += m_process.readAllStandardError());
}

QJsonObject Program::json()
{
    if (const int status = wait(); status != 0 && status != 1 && status != 3)
        QTest::qFail(qPrintable(QString("Status %1: %2").arg(status).arg(errors())), __FILE__, __LINE__);
    return QJsonDocument::fromJson(output().toUtf8()).object();
}

QJsonObject summaryOf(const QString& recording)
{
    return Leaseline({"summary", recording, "--json"}).json();
}

void openssl(const QString& folder, const QString& arguments)
{
    QProcess process;
    process.setWorkingDirectory(folder);
    process.start("openssl", QProcess::splitCommand(arguments));
    if (!process.waitForFinished() || process.exitCode() != 0)
        qFatal("openssl %s: %s", qPrintable(arguments), process.readAllStandardError().constData());
}

void selfSign(const QString& folder, const QString& name)
{
    openssl(folder, QString("req -x509 -nodes -subj /CN=%1 -addext subjectAltName=IP:127.0.0.1 -newkey ec "
                            "-pkeyopt ec_paramgen_curve:P-256 -keyout %1.key -out %1.crt")
                        .arg(name));
}

} // namespace leaseline::test
