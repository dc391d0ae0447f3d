package dev.warpjar.tck.run;

import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** The outcomes of a run, as a line for people and as JUnit XML for a build server. */
public final class Report {
  private static final Pattern NOT_IN_XML =
      Pattern.compile("[^\\t\\n\\r\\x20-\\uD7FF\\uE000-\\uFFFD\\x{10000}-\\x{10FFFF}]");

  private final String subject;
  private final List<Entry> entries = new ArrayList<>();

  private record Entry(Requirement rule, Outcome outcome, Duration time) {}

  /** Starts a report on what {@link Certification#description} names. */
  public Report(String subject) {
    this.subject = subject;
  }

  /** Adds a rule's outcome. */
  public void add(Requirement rule, Outcome outcome, Duration time) {
    entries.add(new Entry(rule, outcome, time));
  }

  /** Tells whether any rule failed. */
  public boolean hasFailures() {
    return count(Outcome.Failed.class) > 0;
  }

  /** Returns "N passed, N failed, N skipped". */
  public String summary() {
    return count(Outcome.Passed.class)
        + " passed, "
        + count(Outcome.Failed.class)
        + " failed, "
        + count(Outcome.Skipped.class)
        + " skipped";
  }

  private long count(Class<? extends Outcome> kind) {
    return entries.stream().map(Entry::outcome).filter(kind::isInstance).count();
  }

  /** Returns one {@code testsuite} with a {@code testcase} for each rule. */
  public String toXml() {
    StringWriter text = new StringWriter();
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
      xml.writeStartDocument("UTF-8", "1.0");
      xml.writeStartElement("testsuite");
      xml.writeAttribute("name", "Warpjar TCK, " + subject);
      xml.writeAttribute("tests", Integer.toString(entries.size()));
      xml.writeAttribute("failures", Long.toString(count(Outcome.Failed.class)));
      xml.writeAttribute("errors", "0");
      xml.writeAttribute("skipped", Long.toString(count(Outcome.Skipped.class)));
      for (Entry entry : entries) {
        xml.writeCharacters("\n  ");
        writeCase(xml, entry);
      }
      xml.writeCharacters("\n");
      xml.writeEndDocument();
      xml.close();
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
    return NOT_IN_XML.matcher(text + "\n").replaceAll("\uFFFD");
  }

  private static void writeCase(XMLStreamWriter xml, Entry entry) throws XMLStreamException {
    xml.writeStartElement("testcase");
    xml.writeAttribute("classname", entry.rule().isBackends() ? "tck.backend" : "tck.api");
    xml.writeAttribute("name", entry.rule().toString());
    xml.writeAttribute("time", String.format(Locale.ROOT, "%.3f", entry.time().toMillis() / 1e3));
    switch (entry.outcome()) {
      case Outcome.Passed() -> {}
      case Outcome.Skipped(String reason) -> {
        xml.writeEmptyElement("skipped");
        xml.writeAttribute("message", reason);
      }
      case Outcome.Failed failed -> {
        xml.writeStartElement("failure");
        xml.writeAttribute("message", failed.message());
        xml.writeAttribute("type", failed.cause().getClass().getName());
        xml.writeCharacters(failed.stackTrace());
        xml.writeEndElement();
      }
    }
    xml.writeEndElement();
  }
}
