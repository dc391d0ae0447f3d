<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.warpjar</groupId>
    <artifactId>warpjar-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>warpjar-tck</artifactId>
  <description>The backend specification as JUnit 5 tests.</description>

  <properties>
    <!-- The kit must run in this heap. -->
    <test.jvm.size>-Xmx1g -XX:TieredStopAtLevel=1</test.jvm.size>
    <test.jvm.options>--add-reads=dev.warpjar.tck=dev.warpjar.backend.fake ${test.jvm.size}</test.jvm.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-backend-fake</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>dev.warpjar</groupId>
        <artifactId>warpjar-maven-plugin</artifactId>
        <configuration>
          <packageName>dev.warpjar.tck.kernels</packageName>
          <cubins>none</cubins>
          <areas>
            <area>
              <!-- Rule 3.2 needs a cubin for whichever device is certified. -->
              <name>probes</name>
              <cubins>sm_75,sm_80,sm_86,sm_87,sm_89,sm_90,sm_100,sm_103,sm_110,sm_120,sm_121</cubins>
            </area>
            <area>
              <name>chains</name>
              <tiers>sm_75,sm_90</tiers>
            </area>
            <area>
              <name>tiles</name>
              <tiers>sm_90</tiers>
            </area>
            <area>
              <name>clusters</name>
              <tiers>sm_90</tiers>
            </area>
          </areas>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Rule 7.17 needs this heap, and some mutants need that rule. -->
      <id>mutants</id>
      <activation>
        <property>
          <name>mutants</name>
        </property>
      </activation>
      <properties>
        <test.jvm.size>-Xmx9g</test.jvm.size>
        <test.excluded>none</test.excluded>
      </properties>
    </profile>
  </profiles>
</project>
