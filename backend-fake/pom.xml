<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.warpjar</groupId>
    <artifactId>warpjar-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>warpjar-backend-fake</artifactId>
  <description>A simulated GPU that executes PTX and finds bugs in kernels.</description>

  <dependencies>
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-api</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>dev.warpjar</groupId>
        <artifactId>warpjar-maven-plugin</artifactId>
        <configuration>
          <packageName>dev.warpjar.fake.kernels</packageName>
          <cubins>none</cubins>
          <testAreas>
            <area>
              <name>bugs</name>
              <tiers>sm_75</tiers>
              <nvccArgs>
                <arg>-lineinfo</arg>
              </nvccArgs>
            </area>
            <area>
              <name>features</name>
              <tiers>sm_80</tiers>
            </area>
            <area>
              <name>features_debug</name>
              <tiers>sm_80</tiers>
              <nvccArgs>
                <arg>-G</arg>
              </nvccArgs>
            </area>
            <area>
              <name>libraries</name>
              <tiers>sm_80</tiers>
            </area>
            <area>
              <name>troubles</name>
              <tiers>sm_80</tiers>
              <nvccArgs>
                <arg>-lineinfo</arg>
              </nvccArgs>
            </area>
          </testAreas>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
