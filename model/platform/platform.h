#pragma once

#include <QFile>
#include <QProcess>
#include <QStringList>

#include <chrono>

/// All that differs between operating systems. `portable.cpp` does it with Qt and standard C++, and is the default.
/// `posix.cpp` takes its place on Linux and macOS.
namespace leaseline::platform {

/// A clock that is never set. Where the system has one that keeps counting through a suspend, it is that.
std::chrono::nanoseconds steadyTime();

/// Where the system says that an open file is now. It may be out of date, or empty.
QString pathOfOpenFile(const QFile& file);
/// Whether that path leads to this open file.
bool isAt(const QFile& file, const QString& path);
/// Hands what was written to the system and, where that can be asked for, to the disk.
bool flushToDisk(QFile& file);
/// With what the system's file names can't have replaced.
QString asFileName(QString name);

QStringList commandLine(int count, char** values);
/// Whether a program that we start may ask the user something.
bool hasTerminal();
bool hasDisplay();
/// Lets Qt paint without a display. Call it before the application is made.
void paintOffscreen();

/// Calls the handler on each signal that asks us to end. It may do no more than a signal handler may.
void catchInterrupts(void (*handler)(int signal));
/// Undoes for this child what `catchInterrupts` would pass on to it.
void resetSignalsOf(QProcess& child);
/// Asks the child to end as that signal asked us, unless the terminal has done so.
void passOn(int signal, QProcess& child);

} // namespace leaseline::platform
