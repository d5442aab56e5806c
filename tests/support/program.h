#pragma once

#include <QJsonObject>
#include <QProcess>

namespace leaseline::test {

/// A child process. Waiting for it keeps the event loop running, since the test's own servers live there.
class Program {
public:
    /// `variables` are `NAME=value`, on top of the test's environment.
    Program(const QString& path, const QStringList& arguments, const QStringList& variables = {});
    ~Program();
    Q_DISABLE_COPY_MOVE(Program)

    /// Its exit status, or -1 if it was killed or does not end.
    int wait(int seconds = 120);
    [[nodiscard]] bool waitForError(const QString& part, int seconds = 60);
    /// Waits for a whole line of output, or for the end.
    QString firstLine(int seconds = 60);
    void signal(int number);
    void closeInput() { m_process.closeWriteChannel(); }
    bool isRunning() const { return m_process.state() != QProcess::NotRunning; }
    qint64 pid() const { return m_process.processId(); }

    const QString& output();
    const QString& errors();
    /// Waits for the end. The test fails on a status that the product never gives with JSON, such as a sanitizer's.
    QJsonObject json();

private:
    QProcess m_process;
    QByteArray m_outputBytes;
    QByteArray m_errorBytes;
    QString m_output;
    QString m_errors;
};

/// The real program, without a display.
class Leaseline : public Program {
public:
    explicit Leaseline(const QStringList& arguments, const QStringList& variables = {})
        : Program(LEASELINE_PROGRAM, arguments, QStringList("QT_QPA_PLATFORM=") + variables)
    {
    }
};

/// `summary --json`, or an empty object.
QJsonObject summaryOf(const QString& recording);

/// Runs openssl in the folder, and ends the test if it fails.
void openssl(const QString& folder, const QString& arguments);
/// Makes NAME.key and NAME.crt in the folder, for 127.0.0.1.
void selfSign(const QString& folder, const QString& name);

} // namespace leaseline::test
