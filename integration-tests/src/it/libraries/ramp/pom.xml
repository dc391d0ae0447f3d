<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>com.example</groupId>
    <artifactId>libraries</artifactId>
    <version>1</version>
  </parent>
  <artifactId>ramp</artifactId>

  <build>
    <plugins>
      <plugin>
        <groupId>dev.warpjar</groupId>
        <artifactId>warpjar-maven-plugin</artifactId>
        <configuration>
          <includeDirectories>
            <includeDirectory>src/main/resources/META-INF/cuda/include</includeDirectory>
          </includeDirectories>
          <areas>
            <area>
              <name>kernels</name>
              <defines>
                <define>START=3</define>
              </defines>
            </area>
          </areas>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
