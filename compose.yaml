# Loopwatch on Postgres. See docs/reference/server.md.
services:
  loopwatch:
    build: .
    init: true
    restart: unless-stopped
    ports:
      - "127.0.0.1:4848:4848"
    environment:
      DATABASE_URL: postgres://loopwatch:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@postgres/loopwatch
      LOOPWATCH_PUBLIC_URL: ${LOOPWATCH_PUBLIC_URL:-http://localhost:4848}
      LOOPWATCH_OIDC_ISSUER: ${LOOPWATCH_OIDC_ISSUER:-}
      LOOPWATCH_OIDC_CLIENT_ID: ${LOOPWATCH_OIDC_CLIENT_ID:-}
      LOOPWATCH_OIDC_CLIENT_SECRET: ${LOOPWATCH_OIDC_CLIENT_SECRET:-}
      LOOPWATCH_OIDC_LABEL: ${LOOPWATCH_OIDC_LABEL:-}
      LOOPWATCH_PASSWORDS: ${LOOPWATCH_PASSWORDS:-}
    volumes:
      - loopwatch:/data
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: loopwatch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "loopwatch"]
      interval: 2s
      retries: 30

volumes:
  loopwatch:
  postgres:
