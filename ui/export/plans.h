#pragma once

#include "model/report/runreport/runreport.h"
#include "ui/compare/comparisoncharts.h"
#include "ui/export/job.h"
#include "ui/export/sheets.h"

namespace leaseline::ui {

enum class Format { Png, Svg, Pdf, Html, Markdown, Csv, Clusterloader };

struct FormatName {
    Format format;
    /// The value of `--format`. Except for clusterloader2, it is also the file's extension.
    const char* name;
    const char* title;
};
inline constexpr auto formats = std::to_array<FormatName>({
    {Format::Png, "png", "PNG picture"},
    {Format::Svg, "svg", "SVG picture"},
    {Format::Pdf, "pdf", "PDF page"},
    {Format::Html, "html", "HTML report, with every figure"},
    {Format::Markdown, "md", "Markdown, with every figure"},
    {Format::Csv, "csv", "CSV of every series"},
    {Format::Clusterloader, "clusterloader2", "clusterloader2's files"},
});

std::optional<Format> formatNamed(const QString& name);

struct ExportOptions {
    static constexpr int leastWidth = 320;
    static constexpr int leastHeight = 200;
    static constexpr int longestSide = 16000;
    static constexpr double leastScale = 0.25;
    static constexpr double mostScale = 8;
    /// The limits in words, for the help and for errors.
    static QString sizeLimit() { return QString("at least %1x%2").arg(leastWidth).arg(leastHeight); }
    static QString scaleLimit() { return QString("from %1 to %2").arg(leastScale).arg(mostScale); }

    Format format = Format::Png;
    /// For clusterloader2, a folder. A PNG without a path stays in the job's output.
    QString path;
    /// The size of the layout, before `scale`. With a height of 0, the picture is as high as its lanes need.
    QSize size{1600, 1000};
    /// Pixels of a PNG for each unit of the size.
    double scale = 1;
    Theme theme = Theme::light();
    Arrangement lanes;
    /// Goes into the names of clusterloader2's files.
    QString testName = "leaseline";
    /// If set, a PDF, an HTML page or Markdown is the report that can be sent.
    std::optional<report::ReportRequest> report;
    Paper paper = Paper::A4;
    /// The recording's name, for a report's footer and its baseline's table.
    QString runName;

    /// What is wrong with the size, the scale or the name.
    std::optional<Error> problem() const;
};

ExportPlan planExport(std::shared_ptr<const Timeline> timeline, Span range, const ExportOptions& options);
/// A comparison can be exported only as a picture or a report. Its figures are those of the range.
ExportPlan planExport(const AlignedRuns& runs, ChartLayout layout, Span range, const ExportOptions& options,
                      const std::vector<report::Requirement>& requirements = {});

/// The report's sheets, for a preview. It needs the GUI thread.
Sheets sheetsOf(const report::RunReport& made, const std::shared_ptr<const Timeline>& timeline,
                const ExportOptions& options);

} // namespace leaseline::ui
