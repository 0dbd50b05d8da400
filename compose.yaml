# Put POSTGRES_PASSWORD, and TURNOUT_URL if there is one, in a file named .env. See docs/deployment.md.
x-turnout: &turnout
  build: .
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://turnout:${POSTGRES_PASSWORD:?set it in .env}@postgres/turnout
    REDIS_URL: redis://redis/0
    TURNOUT_HOSTS: web
    TURNOUT_INTERNAL_URL: http://web:8000
  volumes: [data:/data]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web:
    <<: *turnout
    command: serve --host 0.0.0.0 --no-workers
    ports: ["127.0.0.1:8000:8000"]
  compute:
    <<: *turnout
    command: worker compute
  crowds:
    <<: *turnout
    command: worker crowds
  quick:
    <<: *turnout
    command: worker quick
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: turnout
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U turnout
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    restart: unless-stopped

volumes:
  data:
  postgres:
