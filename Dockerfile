# docs/hosting.md tells how to use this with compose.yaml.
FROM python:3.11-slim

# The font lets a recap's chart spell names with accents, Greek and Cyrillic.
RUN apt-get update && apt-get install -y --no-install-recommends fonts-dejavu-core \
    && rm -rf /var/lib/apt/lists/*

COPY . /source
RUN pip install --no-cache-dir -c /source/constraints.txt /source
RUN useradd --system --uid 10001 firefight && install -d -m 700 -o firefight /data

# The database and its backups are in the working folder.
USER firefight
WORKDIR /data
VOLUME /data
ENTRYPOINT ["firefight"]
