FROM python:3.11-slim-bookworm

# pg_dump, for backups. Debian's is version 15, so the server must not be newer.
RUN apt-get update && apt-get install -y --no-install-recommends postgresql-client && rm -rf /var/lib/apt/lists/*

# Build with --build-arg EXTRAS=postgres,neural for the PyTorch models.
ARG EXTRAS=postgres
COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.txt "/source[$EXTRAS]" && rm -r /source

RUN useradd --create-home turnout && install -d -o turnout -m 700 /data
USER turnout
ENV TURNOUT_HOME=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["turnout"]
CMD ["serve", "--host", "0.0.0.0"]
