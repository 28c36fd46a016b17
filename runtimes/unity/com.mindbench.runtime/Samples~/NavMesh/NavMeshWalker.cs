using Mindbench;
using UnityEngine;
using UnityEngine.AI;

/// <summary>Use it in place of MindAgent, on an object that stands on a baked NavMesh.</summary>
[RequireComponent(typeof(NavMeshAgent))]
public class NavMeshWalker : MindAgent
{
    NavMeshAgent legs;
    Value goal = Value.Unknown;

    void Awake() => legs = GetComponent<NavMeshAgent>();

    public override string Walk(MindWalk walk)
    {
        legs.speed = (float)walk.Speed;
        if (!goal.IsKnown || goal.DistanceTo(walk.Goal) > 0.1)
        {
            goal = walk.Goal;
            return legs.SetDestination(MindSpace.ToPosition(goal, transform.position.y)) ? null : Finish("no_route");
        }
        if (legs.pathPending) return null;
        if (legs.pathStatus == NavMeshPathStatus.PathInvalid) return Finish("no_route");
        if (legs.remainingDistance > legs.stoppingDistance + 0.05f) return null;
        // A partial path ends as near as the mesh allows.
        return Finish(legs.pathStatus == NavMeshPathStatus.PathComplete ? "arrived" : "no_route");
    }

    string Finish(string answer)
    {
        Stop();
        return answer;
    }

    public override void Stop()
    {
        goal = Value.Unknown;
        legs.ResetPath();
    }

    public override void Teleport(Value point) => legs.Warp(MindSpace.ToPosition(point, transform.position.y));
}
